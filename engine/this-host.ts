import { createHash } from 'node:crypto';
import { availableParallelism, cpus, hostname } from 'node:os';
import type { Host } from './capture/host.ts';

export function thisHost(): Host {
  const { platform, arch } = process;
  const machine = { platform, arch, cpu: cpus()[0]?.model.trim() ?? 'unknown', cores: availableParallelism() };
  const digest = createHash('sha256').update(JSON.stringify([hostname(), machine]));
  return { id: digest.digest('hex').slice(0, 12), ...machine, node: process.versions.node };
}
