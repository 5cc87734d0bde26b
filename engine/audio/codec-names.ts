// Apart from the codecs themselves, so that a schema can name them without bundling them into the window.
export const CODEC_NAMES = ['pcmu', 'pcma', 'g722', 'opus'] as const;
export type CodecName = (typeof CODEC_NAMES)[number];
