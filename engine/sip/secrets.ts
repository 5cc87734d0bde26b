// What must never be stored. Each secret becomes as many stars as it had bytes, so lengths and framing still hold.

const SECRET_NAME = /authorization|token|secret|password|passwd|api-?key|credential|cookie|signature|jwt/i;

/** Each pattern's first group is kept, and its second is the secret. */
const SECRETS = [
  /(\b(?:response|rspauth)\s*=\s*"?)([0-9a-f]{16,})/gi,
  /(\binline:)([A-Za-z0-9+/=]+)/gi,
  /^(k=[a-z0-9]+:|a=ice-pwd:|a=key-mgmt:)(.+)/gim,
  /(\bsips?:[^\s:@<>;[]{1,256}:)([^\s@<>;]{1,256})(?=@)/gi,
  /([;?&][\w-]{0,40}(?:token|secret|password|key)=)([^\s;&>]+)/gi,
];

const stars = (secret: string): string => '*'.repeat(new TextEncoder().encode(secret).length);

/**
 * Blanks digest responses, SRTP keys, passwords and tokens in a SIP message or a URI. `secretHeaders` names further
 * headers whose whole value is secret.
 */
export function blankSecrets(text: string, secretHeaders: readonly string[] = []): string {
  const hidden = new Set(secretHeaders.map((name) => name.toLowerCase()));
  const blanked = text.replace(
    /^([\w.-]+)([ \t]*:[ \t]*)(.+)/gm,
    (line, name: string, colon: string, value: string) => {
      const secret = hidden.has(name.toLowerCase()) || (SECRET_NAME.test(name) && !/^Digest\s/i.test(value));
      return secret ? name + colon + stars(value) : line;
    },
  );
  return SECRETS.reduce(
    (rest, pattern) => rest.replace(pattern, (_, kept: string, secret: string) => kept + stars(secret)),
    blanked,
  );
}
