const NOTES_HZ = [660, 880];
const NOTE_SECONDS = 0.12;
const FADE_SECONDS = 0.35;

export function chime(): void {
  const audio = new AudioContext();
  NOTES_HZ.forEach((frequency, index) => {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + FADE_SECONDS);
    const note = new OscillatorNode(audio, { frequency });
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + FADE_SECONDS);
    // An open context keeps the sound card awake.
    if (index === NOTES_HZ.length - 1) note.onended = () => void audio.close();
  });
}
