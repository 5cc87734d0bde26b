// Session timers (RFC 4028): one end refreshes the call at intervals, and the other hangs up if it fails to.
import { header, headerList, parameter, type SipMessage, type SipRequest, type SipResponse } from './message.ts';

export interface TimerSettings {
  /** The interval to ask for. Without one there is a timer only if the far end wants it. */
  readonly expiresS?: number;
  /** Who is asked to refresh. */
  readonly refresher?: 'local' | 'remote';
  /** Agree to a timer, but neither refresh nor hang up. */
  readonly passive?: boolean;
  /** The shortest interval to agree to. */
  readonly minimumS?: number;
}

const MINIMUM_S = 90;
/** Far beyond any call, and within what setTimeout can count. */
const LONGEST_S = 86_400;

function secondsIn(message: SipMessage, name: string): number | undefined {
  const seconds = Number.parseInt(header(message, name) ?? '', 10);
  return seconds > 0 ? Math.min(seconds, LONGEST_S) : undefined;
}

const refresherIn = (message: SipMessage): string | undefined =>
  parameter(header(message, 'Session-Expires'), 'refresher')?.toLowerCase();

export class SessionTimer {
  #settings: TimerSettings;
  #leastS: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  readonly #due: (duty: 'refresh' | 'hang up') => void;

  constructor(settings: TimerSettings, due: (duty: 'refresh' | 'hang up') => void) {
    this.#settings = settings;
    this.#due = due;
  }

  /** For an INVITE or UPDATE that this end sends (§7.1, §7.4). */
  requestHeaders(): string[] {
    const { expiresS, refresher } = this.#settings;
    if (!expiresS) return [];
    const role = refresher ? `;refresher=${refresher === 'local' ? 'uac' : 'uas'}` : '';
    return [`Session-Expires: ${expiresS}${role}`, ...(this.#leastS ? [`Min-SE: ${this.#leastS}`] : [])];
  }

  /** Takes the final response to such a request, and says whether to try again with a longer interval (§7.2, §7.3). */
  responded(response: SipResponse): boolean {
    if (response.status < 300)
      this.#start(secondsIn(response, 'Session-Expires'), refresherIn(response) === 'uas' ? 'remote' : 'local');
    const leastS = secondsIn(response, 'Min-SE');
    if (response.status !== 422 || !leastS || leastS <= (this.#settings.expiresS ?? 0)) return false;
    this.#leastS = leastS;
    this.#settings = { ...this.#settings, expiresS: leastS };
    return true;
  }

  /** The headers of a 422, if the far end's request asks for too short an interval (§9). */
  objection(request: SipRequest): string[] | undefined {
    const { minimumS = MINIMUM_S } = this.#settings;
    return (secondsIn(request, 'Session-Expires') ?? minimumS) < minimumS ? [`Min-SE: ${minimumS}`] : undefined;
  }

  /** Starts the timer that the far end's request asks for, and gives the headers of its 2xx (§9). */
  agree(request: SipRequest): string[] {
    const expiresS = secondsIn(request, 'Session-Expires');
    const understood = [...headerList(request, 'Supported'), ...headerList(request, 'Require')].includes('timer');
    const role = understood && refresherIn(request) !== 'uas' ? 'uac' : 'uas';
    this.#start(expiresS, role === 'uas' ? 'local' : 'remote');
    return expiresS
      ? [`Session-Expires: ${expiresS};refresher=${role}`, ...(understood ? ['Require: timer'] : [])]
      : [];
  }

  /** A refresh has crossed one of the far end's, and is due again. The end that placed the call goes last (RFC 3261 §14.1). */
  retry(placedHere: boolean): void {
    const [leastMs, mostMs] = placedHere ? [2100, 4000] : [0, 2000];
    this.stop();
    this.#timer = setTimeout(() => this.#due('refresh'), leastMs + (mostMs - leastMs) * Math.random());
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  /** §10 */
  #start(expiresS: number | undefined, refresher: 'local' | 'remote'): void {
    this.stop();
    this.#settings = { ...this.#settings, expiresS, refresher };
    if (!expiresS || this.#settings.passive) return;
    const waitS = refresher === 'local' ? expiresS / 2 : expiresS - Math.min(32, expiresS / 3);
    this.#timer = setTimeout(() => this.#due(refresher === 'local' ? 'refresh' : 'hang up'), waitS * 1000);
  }
}
