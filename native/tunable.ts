/** Whether to use Linux's own socket calls, whose structures Turnscope knows on these two architectures. */
export function isTunable(): boolean {
  const known = process.platform === 'linux' && ['x64', 'arm64'].includes(process.arch);
  return known && process.env.TURNSCOPE_MEDIA_LOOP !== 'portable';
}
