import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface TestCertificate {
  /** What a client must trust. */
  readonly caFile: string;
  /** The certificate and its key. */
  readonly certificateFile: string;
}

/** A new self-signed certificate. `names` are its subject's alternative names. */
export function makeCertificate(folder: string, names = 'IP:127.0.0.1,DNS:localhost'): TestCertificate {
  const [caFile, certificateFile] = ['ca.pem', 'identity.pem'].map((name) => join(folder, name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test -keyout -';
  const key = execFileSync('openssl', [...request.split(' '), '-addext', `subjectAltName=${names}`, '-out', caFile], {
    stdio: 'pipe',
  });
  writeFileSync(certificateFile, Buffer.concat([readFileSync(caFile), key]));
  return { caFile, certificateFile };
}
