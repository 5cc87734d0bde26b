import * as z from 'zod';

/** The measuring machine. It is described without its name, since reports get handed on. */
export const hostSchema = z.object({
  /** A digest that tells machines apart. */
  id: z.string(),
  platform: z.string(),
  arch: z.string(),
  cpu: z.string(),
  cores: z.int(),
  node: z.string(),
});
export type Host = z.infer<typeof hostSchema>;
