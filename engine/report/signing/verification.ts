// What verifying a file found, and the words for it.
import { type Block, facts, section, type Tone, text, title } from '../document.ts';
import { type Provenance, provenanceFacts } from '../provenance.ts';
import { counted } from '../words.ts';

const MOST_PROBLEMS_SHOWN = 40;

/** Only `trusted` is a success. */
export type Standing = 'trusted' | 'unknown-key' | 'unsigned' | 'altered' | 'figures-differ';

export interface Verification {
  readonly file: string;
  readonly status: Standing;
  readonly key_id?: string;
  /** Absent for an unknown key that the signature does not carry. The content is then unchecked. */
  readonly public_key?: string;
  /** What the signer stated. It is given only where the signature holds. */
  readonly signed?: Partial<Provenance>;
  /** Of a bundle whose figures were worked out again from its captures. */
  readonly rederived?: {
    readonly calls: number;
    readonly turns: number;
    readonly headlines: readonly string[];
    /** What the signer chose that shapes the figures, and that no capture can show to be right. */
    readonly choices: readonly string[];
  };
  /** Each file or figure that is not as it should be. */
  readonly problems: readonly string[];
}

const STANDING_WORDS: Record<Standing, { readonly label: string; readonly tone: Tone }> = {
  trusted: { label: 'Verified: unaltered, and signed by a key that you gave or trust.', tone: 'good' },
  'unknown-key': { label: 'Not verified: signed by an unknown key.', tone: 'caution' },
  unsigned: { label: 'Not verified: there is no signature.', tone: 'caution' },
  altered: { label: 'Not verified: altered since it was signed.', tone: 'bad' },
  'figures-differ': { label: 'Not verified: its figures do not follow from its captures.', tone: 'bad' },
};

function advice({ status, public_key, file }: Verification): string | undefined {
  if (status === 'unsigned') return `A signature travels beside its file, as ${file}.minisig. Ask the sender for it.`;
  if (status !== 'unknown-key') return undefined;
  const content = public_key
    ? 'It matches the key that it names, but anyone can make a key.'
    : 'Without that key, nothing can be said of the content.';
  return `${content} Get the signer's public key by another way than this file, and give it (in a terminal, with --key).`;
}

export function verificationSummary(verification: Verification): Block[] {
  const { file, status, key_id, signed = {}, rederived, problems } = verification;
  const { label, tone } = STANDING_WORDS[status];
  const agreed =
    rederived &&
    [
      `All follow from the captures: ${counted(rederived.turns, 'turn')} in ${counted(rederived.calls, 'call')}.`,
      ...rederived.headlines,
    ].join('\n');
  const hidden = problems.length - MOST_PROBLEMS_SHOWN;
  const shown = [...problems.slice(0, MOST_PROBLEMS_SHOWN), ...(hidden > 0 ? [`And ${hidden} more.`] : [])];
  return [
    title(file),
    text(label, tone),
    ...facts([
      ['Key', key_id],
      ...provenanceFacts(signed),
      ['Figures', agreed],
      ['On trust', rederived?.choices.join('\n'), 'caution'],
      ['Next', advice(verification)],
    ]),
    ...section('What differs', problems.length > 0 ? [text(shown.join('\n'))] : []),
  ];
}
