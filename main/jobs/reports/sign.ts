import { basename } from 'node:path';
import { validated } from '../../../engine/errors.ts';
import { readBytes } from '../../../engine/read-file.ts';
import { MOST_MB } from '../../../engine/report/bundle/zip.ts';
import { provenanceNow } from '../../../engine/report/provenance.ts';
import { signingKey } from '../../../engine/report/signing/keys.ts';
import { keyIdText } from '../../../engine/report/signing/minisign.ts';
import { SIGNATURE_EXTENSION, signContent } from '../../../engine/report/signing/signatures.ts';
import { writeWhole } from '../../../native/files.ts';
import { type SignOptions, signOptionsSchema } from './options.ts';

/** Signs any file, and puts the signature beside it. */
export function signFile(input: SignOptions): { file: string; signature: string; key_id: string } {
  const { file, statement } = validated(signOptionsSchema, input, 'sign');
  const content = readBytes(file, MOST_MB);
  const key = signingKey();
  const signature = file + SIGNATURE_EXTENSION;
  writeWhole(signature, signContent(content, basename(file), key, provenanceNow(statement)));
  return { file, signature, key_id: keyIdText(key.id) };
}
