// How a SIP line is set up. No secret is ever among these, so they can be saved, shown and stored.
import * as z from 'zod';

const oneLine = z.string().regex(/^\P{Cc}+$/u, 'must be one line of text');
const port = z.int().min(1024).max(65_535);

const OWN_HEADERS = /^(via|from|to|call-id|cseq|contact|route|max-forwards|user-agent|content-\w+|[vftimlc])\s*:/i;

export const sipOptionsSchema = z.object({
  /** The name to give when asked for a password. */
  user: oneLine.optional(),
  /** The environment variable that holds the password, where it is not TURNSCOPE_SIP_PASSWORD. */
  passwordVariable: z.string().regex(/^\w+$/, 'must be the name of an environment variable').optional(),
  /** A number, a name or a whole SIP URI, for the From header. */
  callerId: oneLine.optional(),
  /** `Name: value` lines for each INVITE. `${NAME}` in a value comes from the environment, and is never recorded. */
  headers: z
    .array(
      oneLine
        .regex(/^[\w.-]+\s*:\s*\S/, 'must look like "X-Name: value"')
        .refine((line) => !OWN_HEADERS.test(line), 'names a header that Turnscope sets itself'),
    )
    .max(50)
    .optional(),
  /** The outbound proxy, as a SIP URI or as host and port. */
  proxy: oneLine.optional(),
  /** Register as `user` first: before calling, or to take calls through the registrar. */
  register: z.boolean().optional(),
  /** Wait for the agent to call. The target is then where to listen, or with `register` the registrar. */
  takeCall: z.boolean().optional(),
  /** Further certificates to trust, in PEM. */
  caFile: z.string().optional(),
  /** This end's certificate and its key, in one PEM file: to take calls over TLS, or where a trunk asks for one. */
  certificateFile: z.string().optional(),
  /** Encrypt the audio. It is on by default over TLS. */
  srtp: z.boolean().optional(),
  /** The address at which the far end sees this machine. */
  publicAddress: z.union([z.ipv4(), z.ipv6()], 'must be an IP address').optional(),
  /** A STUN server that tells that address, as host or host:port. */
  stun: oneLine.optional(),
  rtpPorts: z
    .object({ first: port, last: port })
    .refine(({ first, last }) => last > first, 'must run from a lower port to a higher one')
    .optional(),
  /** Keys to press before the first turn. A comma waits for a second. */
  dtmf: z
    .string()
    .regex(/^[0-9A-D*#,]{1,100}$/i, 'may hold only 0-9, A-D, *, # and commas')
    .optional(),
  ptimeMs: z.literal([10, 20, 30, 40, 60]).optional(),
  /** How long to let it ring, or to wait for a call. */
  ringTimeoutS: z.number().positive().max(86_400).optional(),
});

export type SipOptions = z.infer<typeof sipOptionsSchema>;
