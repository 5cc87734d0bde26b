import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { GCProfiler } from 'node:v8';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { hostNow } from '../clock.ts';
import { arrivalStamp } from './arrival-stamp.ts';
import { DueHeap } from './due-heap.ts';
import { TIMES_PER_SLOT } from './packet-memory.ts';
import { packAddress, unpackAddress } from './socket-address.ts';
import { YoungGarbage } from './young-garbage.ts';

describe.each(['tuned', 'portable'])('the %s loop', (kind) => {
  async function loop() {
    vi.resetModules();
    vi.stubEnv('TURNSCOPE_MEDIA_LOOP', kind);
    return (await import('./media-loop.ts')).MediaLoop.shared();
  }

  test('sends in the order of the due times, never early, and stamps what comes back', async () => {
    const mirror = createSocket('udp4').on('message', (bytes, from) => mirror.send(bytes, from.port, from.address));
    await once(mirror.bind(0, '127.0.0.1'), 'listening');
    const peer = { address: '127.0.0.1', port: mirror.address().port };
    const heard = [];
    const received = (bytes, source, stampNs, kernelNs) => heard.push({ bytes: [...bytes], source, stampNs, kernelNs });
    const socket = await (await loop()).open({ address: '127.0.0.1', port: 0 }, { received, tick() {} });

    const startNs = hostNow() + 300e6;
    const sent = [];
    for (const place of [3, 0, 4, 1, 2]) {
      const dueNs = startNs + place * 7e6;
      socket.sendAt(dueNs, new Uint8Array(place + 1).fill(place), peer, ({ stampNs }) =>
        sent.push({ place, dueNs, stampNs }),
      );
    }
    await vi.waitFor(() => expect(heard).toHaveLength(5), 10_000);
    await socket.close();
    mirror.close();

    expect(sent.map(({ place }) => place)).toEqual([0, 1, 2, 3, 4]);
    for (const { place, dueNs, stampNs } of sent) {
      expect(stampNs).toBeGreaterThanOrEqual(dueNs);
      expect(heard[place]).toMatchObject({ bytes: Array(place + 1).fill(place), source: peer });
      expect(heard[place].stampNs).toBeGreaterThan(stampNs);
    }
    // These packets follow no grid, so the loop was asleep for them.
    const lagsNs = heard.map(({ stampNs, kernelNs }) => stampNs - kernelNs);
    expect(lagsNs.filter((lagNs) => lagNs > 20_001 && lagNs <= 1e6)).toEqual([]);
  });

  test('names a port that is taken, and frees a port when it closes', async () => {
    const media = await loop();
    const owner = { received() {}, tick() {} };
    const first = await media.open({ address: '127.0.0.1', port: 0 }, owner);
    await expect(media.open(first.local, owner)).rejects.toMatchObject({ code: 'EADDRINUSE' });
    await first.close();
    const second = await media.open(first.local, owner);
    expect(second.local).toEqual(first.local);
    await second.close();
  });
});

test.each([
  ['a prompt read', 5_012_000, 5_000_000, 5_012_000],
  ['a read that had to wake the loop', 5_150_000, 5_000_000, 5_020_000],
  ['a read after a stall', 8_000_000, 5_000_000, 8_000_000],
  ['a read with no stamp from the kernel', 5_150_000, Number.NaN, 5_150_000],
])('the stamp of %s', (_, readNs, kernelNs, stampNs) => {
  expect(arrivalStamp(readNs, kernelNs)).toBe(stampNs);
});

test('garbage is collected after some polling, and only when no packet is near', () => {
  const garbage = new YoungGarbage();
  expect(garbage.collectWithin(10e6)).toBe(false);
  garbage.polled(20e6);
  expect(garbage.collectWithin(0.3e6)).toBe(false);
  const profiler = new GCProfiler();
  profiler.start();
  expect(garbage.collectWithin(10e6)).toBe(true);
  expect(profiler.stop().statistics.map(({ gcType }) => gcType)).toContain('Scavenge');
  expect(garbage.collectWithin(10e6)).toBe(false);
});

test('the heap gives slots back in the order of their times', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(), { maxLength: 200 }), (dues) => {
      const times = new Float64Array(dues.length * TIMES_PER_SLOT);
      const heap = new DueHeap(times);
      for (const [slot, due] of dues.entries()) {
        times[slot * TIMES_PER_SLOT] = due;
        heap.add(slot);
      }
      const taken = [];
      for (; heap.size > 0; heap.removeFirst()) taken.push(dues[heap.first]);
      expect(taken).toEqual(dues.toSorted((one, other) => one - other));
    }),
  );
});

test.each(['127.0.0.1', '::1', '2001:db8::7:1'])('%s survives packing', (address) => {
  expect(unpackAddress(packAddress({ address, port: 40_001 }))).toEqual({ address, port: 40_001 });
});
