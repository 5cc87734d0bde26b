// The numbers of the pcapng format (draft-ietf-opsawg-pcapng), for its reader and its writer.

export const BLOCK = { section: 0x0a0d0d0a, interface: 1, oldPacket: 2, simplePacket: 3, packet: 6 } as const;
export const BYTE_ORDER_MAGIC = 0x1a2b3c4d;

export const OPTION = {
  end: 0,
  flags: 2,
  application: 4,
  stampResolution: 9,
  stampOffset: 14,
  /** Codes with the top bit are for local use. This one holds how many nanoseconds earlier the kernel stamped. */
  kernelLead: 0x8a01,
} as const;

/** The two lowest bits of a packet's flags. */
export const DIRECTION = { unknown: 0, received: 1, sent: 2 } as const;

export const LINK_RAW_IP = 101;
export const IP_PROTOCOL = { tcp: 6, udp: 17 } as const;

export function paddedTo4(length: number): number {
  return (length + 3) & ~3;
}
