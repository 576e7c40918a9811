/** Characters of a word that one token covers, on average. */
const LETTERS_PER_TOKEN = 8;
/** Tokenizers split numbers into groups of three digits. */
const DIGITS_PER_TOKEN = 3;
/** Neighbouring marks often share a token, as in `});` or `":"`. */
const MARKS_PER_TOKEN = 3;
/** Indentation and rules (`=====`) are long runs of one character, which tokenize well. */
const REPEATS_PER_TOKEN = 32;

/** Counting goes in these parts of a token. Fractions would each be allocated until it is compiled. */
const ONE = 480;
/** A word that a mark leads, a capital after the first, and a letter of a long word. */
const JOINED_WORD = 144, CAPITAL = 72, LATE_LETTER = 120;
/** A UTF-16 unit outside ASCII: about a third of a token for Cyrillic, nearly one for Chinese. */
const WIDE = 360, NARROW = 168, FIRST_WIDE = 0x800;

const LOWER = 0, UPPER = 1, DIGIT = 2, SPACE = 3, BREAK = 4, MARK = 5, OTHER = 6;
/** By ASCII code. */
const CLASSES = new Uint8Array(128).fill(MARK).fill(DIGIT, 48, 58).fill(UPPER, 65, 91).fill(
  LOWER,
  97,
  123,
);
CLASSES[32] = CLASSES[9] = SPACE;
CLASSES[10] = CLASSES[13] = BREAK;

/**
 * A quick estimate of the tokens in `text`, modelled on how o200k_base splits it. Its basis is
 * `inferred`: providers do not publish their tokenizers, so decisions also keep a margin.
 */
export function estimateTokens(text: string): number {
  let tokens = 0, previous = BREAK, run = 0, last = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const kind = code < 128 ? CLASSES[code] : OTHER;
    const continues = kind === previous || (kind === LOWER && previous === UPPER && run === 1);
    const before = run;
    run = continues ? run + 1 : 1;
    if (kind <= UPPER) {
      // A lone mark often joins the word after it, as in `.json` or `_name`.
      if (!continues) tokens += previous === MARK && before === 1 ? JOINED_WORD : ONE;
      else if (kind === UPPER) tokens += CAPITAL;
      else if (run > LETTERS_PER_TOKEN) tokens += LATE_LETTER;
    } else if (kind === DIGIT) {
      // A space joins a word or a mark, but not a number.
      if (run % DIGITS_PER_TOKEN === 1) tokens += previous === SPACE ? 2 * ONE : ONE;
    } else if (kind === SPACE) {
      if (run % REPEATS_PER_TOKEN === 2) tokens += ONE;
    } else if (kind === BREAK) {
      if (run % REPEATS_PER_TOKEN === 1 && previous !== MARK) tokens += ONE;
    } else if (kind === MARK) {
      tokens += !continues ? ONE : ONE / (code === last ? REPEATS_PER_TOKEN : MARKS_PER_TOKEN);
    } else {
      tokens += code === last ? ONE / LETTERS_PER_TOKEN : code < FIRST_WIDE ? NARROW : WIDE;
    }
    previous = kind;
    last = code;
  }
  return Math.ceil(tokens / ONE);
}

/** Whether a text has at least this many tokens, by the estimate. Its start often settles that. */
export function hasTokens(text: string, tokens: number): boolean {
  const start = text.slice(0, Math.ceil(tokens) * LETTERS_PER_TOKEN);
  return estimateTokens(start) >= tokens || (start !== text && estimateTokens(text) >= tokens);
}

/** The exact o200k_base count. Loading the tokenizer takes about 70 ms and 70 MB. */
export async function countTokens(text: string): Promise<number> {
  return (await loadTokenizer())(text);
}

/** A function that gives the exact o200k_base count. */
export async function loadTokenizer(): Promise<(text: string) => number> {
  const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
  return (text) => countTokens(text, { disallowedSpecial: new Set() });
}
