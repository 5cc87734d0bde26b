declare module '@evan/opus/wasm/index.js' {
  export const Decoder: typeof import('@evan/opus').Decoder;
  export const Encoder: typeof import('@evan/opus').Encoder;
}
