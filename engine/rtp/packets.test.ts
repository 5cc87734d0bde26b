import * as fc from 'fast-check';
import { parseRtpPacket } from 'rtp-parser';
import { describe, expect, test } from 'vitest';
import { Latch } from './latch.ts';
import { blankHeader, readRtp, rtpPacket } from './packet.ts';
import { RoundTrips, readReports, writeReport } from './rtcp.ts';
import { SrtpStream } from './srtp.ts';
import { newKey, SRTP_SUITES } from './srtp-keys.ts';
import { mappedAddress } from './stun.ts';

const uint32 = fc.nat(2 ** 32 - 1);
const FIELDS = { marker: false, payloadType: 0, sequence: 1, timestamp: 160, ssrc: 7 };
const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');

/** Bytes whose first two get them past the sorting of datagrams. */
const startingWith = (second) =>
  fc
    .tuple(fc.integer({ min: 0x80, max: 0xbf }), second, fc.array(fc.oneof(fc.nat(3), fc.nat(255)), { size: 'medium' }))
    .map((parts) => Uint8Array.from(parts.flat()));

describe('RTP', () => {
  test('is written as rtp-parser reads it', async () => {
    const fields = { marker: fc.boolean(), sequence: fc.nat(65_535), timestamp: uint32, ssrc: uint32 };
    const check = (given, payload) => {
      const [packet, header] = [rtpPacket(given, payload), blankHeader()];
      const { sequenceNumber: sequence, marker, ...theirs } = parseRtpPacket(packet);
      expect({ ...theirs, sequence, marker: Boolean(marker) }).toMatchObject({
        ...given,
        payload: Buffer.from(payload),
      });
      expect([readRtp(header, packet), header]).toMatchObject([true, given]);
    };
    await fc.assert(
      fc.property(fc.record({ ...fields, payloadType: fc.constantFrom(0, 8, 9, 111) }), fc.uint8Array(), check),
    );
  });

  test('gives a payload without its CSRC list, extension and padding', () => {
    const [packet, header] = [hex('b1000001 00000002 00000003 00000004 bede0001 10ff0000 cafe 0002'), blankHeader()];
    expect(readRtp(header, packet)).toBe(true);
    expect(packet.subarray(header.payloadStart, header.payloadEnd)).toEqual(hex('cafe'));
  });

  test('never gives a payload outside the datagram', async () => {
    const check = (bytes) => {
      const header = blankHeader();
      const { payloadStart: start, payloadEnd: end } = readRtp(header, bytes) ? header : {};
      return start === undefined || (start >= 12 && start <= end && end <= bytes.length);
    };
    await fc.assert(fc.property(startingWith(fc.nat(255)), check), { numRuns: 3000 });
  });
});

describe('RTCP', () => {
  test('gives the round trip, less the time that the far end held the report', () => {
    const trips = new RoundTrips();
    const sent = writeReport(1, 'near', { unixMs: 1.8e12 + 250, timestamp: 0, packets: 1, octets: 160 }, []);
    const block = { ssrc: 1, fractionLost: 0, lost: 0, highestSequence: 1, jitterTicks: 0, heldTicks: 65_536 / 2 };
    trips.sent(sent, 1e9);
    trips.received(writeReport(2, 'far', undefined, [{ ...block, lastMark: readReports(sent)[0].mark }]), 1.58e9);
    expect(trips.medianMs).toBe(80);
  });

  test('never gives more blocks than the datagram holds', async () => {
    const check = (bytes) => 24 * readReports(bytes).flatMap(({ blocks }) => blocks).length <= bytes.length;
    await fc.assert(fc.property(startingWith(fc.constantFrom(200, 201, 202)), check), { numRuns: 3000 });
  });
});

describe.for(SRTP_SUITES)('SRTP with %s', (suite) => {
  const key = { suite, key: newKey(suite) };
  const plain = (sequence) => rtpPacket({ ...FIELDS, sequence }, hex('0123456789'));

  test('takes each packet once, in any order, across a wrap', () => {
    const [near, far] = [new SrtpStream(key), new SrtpStream(key)];
    const sequences = [65_533, 65_534, 65_535, 0, 1, 2];
    const sealed = sequences.map((sequence) => near.protect(plain(sequence)));
    for (const at of [0, 3, 1, 5, 2, 4]) expect(far.unprotect(sealed[at])).toEqual(plain(sequences[at]));
    const report = near.protect(writeReport(7, 'near', undefined, []));
    expect(readReports(far.unprotect(report))).toMatchObject([{ ssrc: 7 }]);
    expect([...sealed, report].filter((packet) => far.unprotect(packet))).toEqual([]);
  });

  test('goes on after an outage that spans a wrap', () => {
    const [near, far] = [new SrtpStream(key), new SrtpStream(key)];
    const sequences = Array.from({ length: 400 }, (_, at) => (65_336 + at) % 65_536);
    const sealed = sequences.map((sequence) => near.protect(plain(sequence)));
    for (const at of [0, 398, 1, 399]) expect(far.unprotect(sealed[at])).toEqual(plain(sequences[at]));
  });

  test('drops what is plain, changed or made up, and then still takes the real packet', async () => {
    const [near, far] = [new SrtpStream(key), new SrtpStream(key)];
    expect(far.unprotect(near.protect(plain(1)))).toEqual(plain(1));
    const sealed = near.protect(plain(2));
    const changed = [...sealed].map((byte, at) => Uint8Array.from(sealed).with(at, byte ^ 0x40));
    const madeUp = await fc.sample(startingWith(fc.constantFrom(0, 200)), 300);
    expect([plain(2), ...changed, ...madeUp].filter((packet) => far.unprotect(packet))).toEqual([]);
    expect(far.unprotect(sealed)).toEqual(plain(2));
  });
});

test('a STUN response gives the address in RFC 5769 §2.2, and only to its own request', () => {
  const id = '2112a442 b7e7a701 bc34d686 fa87dfae';
  const response = hex(`0101001c ${id} 8022000b 74657374 20766563 746f7220 00200008 0001a147 e112a643`);
  expect(mappedAddress(response, hex(`00010000 ${id}`))).toEqual({ address: '192.0.2.1', port: 32_853 });
  expect(mappedAddress(response, hex(`00010000 ${id.replace('b7', '00')}`))).toBeUndefined();
});

describe('the latch', () => {
  const at = (address, port = 4000) => ({ address, port });
  /** Offers it packets with these numbers, and gives how many came with each win. */
  const wins = (latch, source, sequences) =>
    sequences.flatMap(
      (sequence) => latch.contest({ source, bytes: hex('00') }, { ssrc: 1, sequence })?.arrivals.length ?? [],
    );

  test('hears a stream from another port of the named host, but sends to the named one, which displaces it', () => {
    const [latch, named, other] = [new Latch(), at('198.51.100.1'), at('198.51.100.1', 5000)];
    latch.expect(named);
    expect(wins(latch, at('198.51.100.2'), [1, 2, 3, 4, 5, 6])).toEqual([]);
    expect(wins(latch, at('198.51.100.1', 6000), [1, 1, 1, 1, 1, 900, 2, 1800])).toEqual([]);
    expect(wins(latch, other, [1, 3, 2, 5, 6])).toEqual([5]);
    expect(latch.destination).toEqual(named);
    expect(latch.contest({ source: named }, FIELDS).displaced).toEqual(other);
    expect(wins(latch, other, [7, 8, 9, 10, 11])).toEqual([]);
  });

  test('follows a stream from a public address where the named one is private', () => {
    const [latch, outside] = [new Latch(), at('100.0.0.1', 31_000)];
    latch.expect(at('10.0.0.5'));
    expect(wins(latch, outside, [65_534, 65_535, 0, 1, 2])).toEqual([5]);
    expect(latch.destination).toEqual(outside);
  });
});
