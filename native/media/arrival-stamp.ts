/** A loop that is awake reads a packet within this time. Any more went on waking it, or on waiting for a core. */
const PROMPT_READ_NS = 20_000;
/** A longer lag is left in the stamp, for the analysis to flag: it is a stall, or a step of the kernel's wall clock. */
const LONGEST_WAKE_NS = 1_000_000;

/** The time of the read, without the wait for this host's scheduler. `kernelNs` is NaN if the kernel gave no stamp. */
export function arrivalStamp(readNs: number, kernelNs: number): number {
  return readNs - kernelNs <= LONGEST_WAKE_NS ? Math.min(readNs, kernelNs + PROMPT_READ_NS) : readNs;
}
