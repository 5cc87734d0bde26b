// Other projects' SIP software, on loopback and on free ports: baresip, SIPp, and Kamailio with rtpengine.
// Each keeps its files in a new folder under TURNSCOPE_HOME, and must be stopped by whoever starts it.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Transport } from '../../engine/sip/uri.ts';
import { homeFolder } from '../../native/home.ts';
import { packageFile } from '../../native/package-files.ts';
import { makeCertificate } from './peers/certificate.ts';
import { type Daemon, freePorts, startDaemon } from './peers/daemon.ts';

/** For `describeWith`. */
export const BARESIP = ['baresip', 'openssl', 'setpriv'];
export const SIPP = ['sipp', 'setpriv'];
export const TRUNK = ['kamailio', 'rtpengine', 'openssl', 'setpriv'];

const MEDIA_PORTS = { first: 20_000, last: 30_000 };

export interface Peer extends Daemon {
  readonly folder: string;
  /** For UDP and TCP. TLS is on the next. */
  readonly port: number;
}

export interface TlsPeer extends Peer {
  readonly caFile: string;
  uri(user: string, transport?: Transport): string;
}

export interface Trunk extends TlsPeer {
  /** It takes this from any user, whom it also registers. */
  readonly password: string;
  /** The way through the trunk to an address on loopback. The far leg has SRTP if its user's name has `srtp` in it. */
  through(address: string, transport?: Transport): string;
}

const newFolder = (name: string): string => mkdtempSync(join(homeFolder(), `${name}-`));

function uriAt(port: number): TlsPeer['uri'] {
  return (user, transport = 'udp') =>
    `sip:${user}@127.0.0.1:${port + Number(transport === 'tls' || transport === 'wss')}` +
    (transport === 'udp' ? '' : `;transport=${transport}`);
}

export interface BaresipSetup {
  /** Lines of its configuration, for the audio. By default it sends each caller's audio back. */
  readonly config?: readonly string[];
  /** Lines of its accounts file. By default `plain` takes only RTP, and `srtp` only SRTP. */
  readonly accounts?: readonly string[];
  /** Further arguments, such as `-e /dial URI`. */
  readonly args?: readonly string[];
  /** A command that runs it, such as `env NAME=VALUE`. */
  readonly under?: readonly string[];
}

export const BARESIP_CODECS = 'audio_codecs=PCMU,PCMA,G722/16000/1,opus/48000/2';
const ECHO = ['module aubridge.so', 'module_app echo.so', 'audio_source aubridge,a', 'audio_player aubridge,a'];

export async function startBaresip({ config, accounts, args = [], under = [] }: BaresipSetup = {}): Promise<TlsPeer> {
  const [folder, port] = [newFolder('baresip'), await freePorts(2)];
  const { caFile, certificateFile } = makeCertificate(folder);
  // The echo module gives a call a bridge of its own only if it is left to do the answering.
  const terms = `regint=0;answermode=${config ? 'auto' : 'manual'};${BARESIP_CODECS}`;
  const usual = [`<sip:plain@127.0.0.1>;${terms}`, `<sip:srtp@127.0.0.1>;${terms};mediaenc=srtp-mand`];
  const settings = [
    `sip_listen 127.0.0.1:${port}`,
    `sip_certificate ${certificateFile}`,
    'net_interface 127.0.0.1',
    `rtp_ports ${MEDIA_PORTS.first}-${MEDIA_PORTS.last}`,
    'call_max_calls 100',
    'audio_buffer 20-160',
    'opus_bitrate 32000',
    'module_path /usr/lib/baresip/modules',
    ...['g711', 'g722', 'opus', 'srtp'].map((name) => `module ${name}.so`),
    'module_tmp account.so',
    ...(config ?? ECHO),
  ];
  writeFileSync(join(folder, 'config'), `${settings.join('\n')}\n`);
  writeFileSync(join(folder, 'accounts'), `${(accounts ?? usual).join('\n')}\n`);
  const daemon = await startDaemon([...under, 'baresip', '-4', '-f', folder, ...args], folder, port);
  return { ...daemon, folder, port, caFile, uri: uriAt(port) };
}

/** SIPp's own answering scenario. It speaks only PCMU, and returns each RTP packet as it came. */
export async function startSipp(): Promise<Peer & { readonly uri: string }> {
  const [folder, port] = [newFolder('sipp'), await freePorts(6)];
  const signalling = ['-i', '127.0.0.1', '-bind_local', '-p', port, '-ci', '127.0.0.1', '-cp', port + 1];
  const media = ['-rtp_echo', '-mi', '127.0.0.1', '-mp', port + 2];
  const daemon = await startDaemon(['sipp', '-sn', 'uas', '-aa', '-nostdin', ...signalling, ...media], folder, port);
  return { ...daemon, folder, port, uri: uriAt(port)('sipp') };
}

async function startRelay(folder: string, port: number): Promise<Daemon> {
  const options = ['--config-file=none', '--foreground', '--log-stderr', '--table=-1', '--num-threads=2'];
  const places = [`--listen-ng=127.0.0.1:${port}`, `--port-min=${MEDIA_PORTS.first}`, `--port-max=${MEDIA_PORTS.last}`];
  // Where it may, it runs ahead of the media loops, as if it had a machine of its own.
  const priority = ['--scheduling=fifo', '--priority=20'];
  const command = ['rtpengine', ...options, ...priority, '--interface=127.0.0.1', '--delete-delay=0', ...places];
  return startDaemon(command, folder, port, 'probe d7:command4:pinge');
}

/** Kamailio and rtpengine, as a carrier would run them, over every transport. */
export async function startTrunk(digest: 'MD5' | 'SHA-256' = 'MD5'): Promise<Trunk> {
  const [folder, port] = [newFolder('trunk'), await freePorts(3)];
  const { caFile, certificateFile } = makeCertificate(folder);
  const password = randomBytes(12).toString('hex');
  // Kamailio gives up on a relay that is not there when it starts.
  const relay = await startRelay(folder, port + 2);
  const defined = {
    IDENTITY_FILE: certificateFile,
    DIGEST_HASH: digest,
    TRUNK_PASSWORD: password,
    RELAY_SOCKET: `udp:127.0.0.1:${port + 2}`,
  };
  const command = [
    ...['kamailio', '-DD', '-E', '-Y', folder, '-w', folder],
    ...['-f', packageFile('test', 'support', 'peers', 'kamailio.cfg')],
    ...[`udp:127.0.0.1:${port}`, `tcp:127.0.0.1:${port}`, `tls:127.0.0.1:${port + 1}`].flatMap((at) => ['-l', at]),
    ...Object.entries(defined).flatMap(([name, value]) => ['-A', `${name}="${value}"`]),
  ];
  const proxy = await startDaemon(command, folder, port).catch(async (error) => {
    await relay.stop();
    throw error;
  });
  const uri = uriAt(port);
  return {
    folder,
    port,
    caFile,
    password,
    uri,
    through: (address, transport) => uri(address.replace(/^sip:(.+)@127\.0\.0\.1:(\d+).*/, '$1.$2'), transport),
    log: () => `${proxy.log()}\n${relay.log()}`,
    stop: async () => void (await Promise.all([proxy.stop(), relay.stop()])),
  };
}
