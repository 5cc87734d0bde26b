// What must never be stored. Each secret becomes as many stars as it had bytes, so lengths and framing still hold.

/** What the user gave through the environment. */
export interface KnownSecrets {
  /** The names of headers whose whole value is secret. */
  readonly headers: readonly string[];
  /** Texts that the far end may repeat anywhere. */
  readonly values: readonly string[];
}

const NONE_KNOWN: KnownSecrets = { headers: [], values: [] };
/** A shorter value is too common a text to blank wherever it stands. */
const SHORTEST_VALUE = 6;

/** Of a header or a parameter. */
const SECRET_NAME =
  /authorization|token|secret|passw|credential|cookie|signature|jwt|api-?key|(?:key|(?<![a-z])(?:auth|pin|sig|pass|pwd))(?![\w-])/i;
const HEADER = /^([\w.-]+)([ \t]*:)(.*(?:\r?\n[ \t].*)*)/gm;
const NOT_SDP = /^(?![a-z]=).+/gm;

/** Each pattern's first group is kept, and its second is the secret. */
const SECRETS = [
  /(\b(?:response|rspauth)\s*=\s*"?)([^\s",;]+)/gi,
  /(\binline:)([A-Za-z0-9+/=]+)/gi,
  /^(k=[a-z0-9]+:|a=ice-pwd:|a=key-mgmt:)(.+)/gim,
  /(\b(?:sips?:|(?:http|ws)s?:\/\/)[^\s:@<>;[]{1,256}:)([^\s@<>;]{1,256})(?=@)/gi,
  new RegExp(`([;?&][\\w-]{0,40}(?:${SECRET_NAME.source})[\\w-]{0,40}=)([^\\s;&>]+)`, 'gi'),
  // A token has a digit in it, unlike the "Bearer capability" of a Q.850 cause.
  /(\bBearer )(?=\S{0,100}\d)([\w.~+/=-]+)/g,
];

const stars = (secret: string): string => '*'.repeat(new TextEncoder().encode(secret).length);

/** Blanks digest responses, SRTP keys, passwords and tokens in a SIP message or a URI. */
export function blankSecrets(text: string, known: KnownSecrets = NONE_KNOWN): string {
  const hidden = new Set(known.headers.map((name) => name.toLowerCase()));
  const values = known.values.filter(({ length }) => length >= SHORTEST_VALUE);
  const blanked = text
    .replace(NOT_SDP, (line) => values.reduce((rest, value) => rest.replaceAll(value, stars), line))
    .replace(HEADER, (whole, name: string, colon: string, value: string) => {
      const secret = hidden.has(name.toLowerCase()) || (SECRET_NAME.test(name) && !/^\s*Digest\s/i.test(value));
      return secret ? name + colon + value.replace(/\S.*/g, stars) : whole;
    });
  return SECRETS.reduce(
    (rest, pattern) => rest.replace(pattern, (_, kept: string, secret: string) => kept + stars(secret)),
    blanked,
  );
}
