import { availableParallelism, cpus, hostname } from 'node:os';
import type { Host } from './capture/host.ts';
import { sha256Of } from './sha256.ts';

export function thisHost(): Host {
  const { platform, arch } = process;
  const machine = { platform, arch, cpu: cpus()[0]?.model.trim() ?? 'unknown', cores: availableParallelism() };
  const digest = sha256Of(JSON.stringify([hostname(), machine]));
  return { id: digest.slice(0, 12), ...machine, node: process.versions.node };
}
