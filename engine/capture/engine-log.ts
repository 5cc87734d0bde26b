// calls/NNNN.engine.jsonl: what the mock engine behind a connector heard and sent in each turn, on the run's clock.
import * as z from 'zod';
import { type Audio, bytesOf } from '../audio/audio.ts';
import { decoderFor } from '../lines/websocket/wire-audio.ts';
import { nsSchema } from './events.ts';
import { jsonLinesIn } from './json-lines.ts';
import type { EngineTurn } from './track.ts';

export const ENGINE_LOG_EXTENSION = 'engine.jsonl';
const FORMAT = 'turnscope-engine-turn/1';

const audioSchema = z
  .object({ sample_rate_hz: z.int().min(8000).max(48_000), pcm: z.string() })
  .transform(({ sample_rate_hz: sampleRateHz, pcm }): Audio => {
    return { sampleRateHz, samples: decoderFor({ codec: 'L16', sampleRateHz })(Buffer.from(pcm, 'base64')) };
  });

const lineSchema = z.object({
  format: z.literal(FORMAT),
  heard_ns: nsSchema,
  sent_ns: nsSchema,
  question: audioSchema,
  reply: audioSchema,
});

export function engineLogLine({ heardNs, sentNs, question, reply }: EngineTurn): Uint8Array {
  const stored = ({ sampleRateHz, samples }: Audio): z.input<typeof audioSchema> => {
    return { sample_rate_hz: sampleRateHz, pcm: Buffer.from(bytesOf(samples)).toString('base64') };
  };
  const line = { format: FORMAT, heard_ns: heardNs, sent_ns: sentNs, question: stored(question), reply: stored(reply) };
  return Buffer.from(`${JSON.stringify(line)}\n`);
}

export async function readEngineLog(path: string): Promise<EngineTurn[]> {
  const turns: EngineTurn[] = [];
  for await (const { heard_ns, sent_ns, question, reply } of jsonLinesIn(path, lineSchema)) {
    turns.push({ heardNs: heard_ns, sentNs: sent_ns, question, reply });
  }
  return turns;
}
