// Plays each frame's samples straight after the last frame's.
// It queues plain buffers, because an audio worklet is refused to a page without HTTPS.

const RATE = 44100;
const LEAD = 0.035 * RATE; // Sound is queued this far ahead, so that a late frame leaves no gap.
const MAX_LEAD = 0.07 * RATE; // Past this, frames are dropped, or sound would trail the picture.

export class Speaker {
  /** @type {AudioContext | null} */
  context = null;
  isMuted = false;
  /** Where the queued sound ends, in samples of the context's clock. */
  end = 0;

  /** Browsers allow sound only once the player has touched the page or pressed a key. */
  wake() {
    // An iPhone's silent switch mutes every other type of sound.
    if ("audioSession" in navigator) Object.assign(Object(navigator.audioSession), { type: "playback" });
    try {
      this.context ??= new AudioContext({ sampleRate: RATE, latencyHint: "interactive" });
    } catch {
      return; // The game plays on in silence.
    }
    if (this.context.state !== "running") this.context.resume().catch(() => {});
  }

  /** @param {Int16Array} samples Left and right in turn. */
  play(samples) {
    const { context } = this;
    if (context?.state !== "running" || this.isMuted) return;
    const now = Math.ceil(context.currentTime * RATE);
    if (this.end <= now) this.end = now + Math.round(LEAD);
    if (this.end > now + MAX_LEAD) return;
    const length = samples.length / 2;
    if (samples.some(Boolean)) {
      const buffer = context.createBuffer(2, length, RATE);
      for (const side of [0, 1]) {
        const channel = buffer.getChannelData(side);
        for (let index = 0; index < length; index++) channel[index] = samples[2 * index + side] / 32768;
      }
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(this.end / RATE);
    }
    this.end += length;
  }
}
