declare module '@echogarden/fvad-wasm' {
  /** libfvad's C interface. Each number that stands for a detector or a frame is an address. */
  export default function load(): Promise<{
    readonly HEAP16: Int16Array;
    _malloc(bytes: number): number;
    _fvad_new(): number;
    _fvad_set_mode(detector: number, mode: number): number;
    _fvad_set_sample_rate(detector: number, rateHz: number): number;
    _fvad_process(detector: number, frame: number, length: number): number;
  }>;
}
