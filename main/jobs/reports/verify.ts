// Whether a file is as its signer left it, and whether the figures of a bundle follow from its captures.
import { existsSync } from 'node:fs';
import { validated } from '../../../engine/errors.ts';
import { readBytes, readText } from '../../../engine/read-file.ts';
import { isBundleName } from '../../../engine/report/bundle/name.ts';
import { isZip, MOST_MB } from '../../../engine/report/bundle/zip.ts';
import { givenKey, trustedKeys } from '../../../engine/report/signing/keys.ts';
import { judgeSignature, SIGNATURE_EXTENSION } from '../../../engine/report/signing/signatures.ts';
import type { Verification } from '../../../engine/report/signing/verification.ts';
import type { AnalyzeEvent } from '../analyze-options.ts';
import type { Job } from '../job.ts';
import { type VerifyOptions, verifyOptionsSchema } from './options.ts';

export const verify: Job<VerifyOptions, AnalyzeEvent, Verification> = async (input, control) => {
  const options = validated(verifyOptionsSchema, input, 'verify');
  const signatureFile = options.file.endsWith(SIGNATURE_EXTENSION) ? options.file : options.file + SIGNATURE_EXTENSION;
  const file = signatureFile.slice(0, -SIGNATURE_EXTENSION.length);
  const keys = options.keys.length > 0 ? options.keys.map(givenKey) : trustedKeys();
  const content = readBytes(file, MOST_MB);
  const signature = existsSync(signatureFile)
    ? judgeSignature(content, readText(signatureFile, 1), keys)
    : { status: 'unsigned' as const };
  // An unzip program opens an archive whatever comes before it, so the name counts as much as the first bytes.
  if (!isZip(content) && !isBundleName(file)) return { file, ...signature, problems: [] };

  const { auditBundle } = await import('./audit.ts');
  const { fault, ...audit } = await auditBundle(content, control);
  return {
    file,
    ...signature,
    ...audit,
    status: signature.status === 'altered' ? 'altered' : (fault ?? signature.status),
  };
};
