/** Words that say nothing of a subject: grammar, and what nearly every request to an agent has. */
const COMMON = new Set(
  `about add after again all also always and any are because been before being both but can change
   check code could did does doesn doing don done each else even ever every file fix for from get
   give going good had has have help her here him his how instead into isn its just keep know let
   like look make many may more most much must need never new next not now off okay once one only
   other our out over please project put really run same see should show since some still such sure
   take tell than thank that the their them then there these they thing think this those through too
   try under until use used using very want was way well were what when where which while who why
   will with without work would write yes yet you your
   aber auch bitte das dem den der die ein eine für immer ist mit nicht nie sie sind und von wie wir
   avec ces dans des est jamais les nous pas pour que qui sur toujours une vous
   como con del esta este las los não nunca para por sempre siempre uma una
   всегда для или как никогда при что это`.split(/\s+/),
);

/** Ranges, as `\p{L}` takes milliseconds to compile. Hiragana is left out: it is mostly grammar. */
const WORD = /[\u30a0-\u9fff]+|[a-zA-Z\d\u00c0-\u1fff\uac00-\ud7af]+/g;
/** Two characters stand for a word in a script that has no spaces. */
const UNSPACED = /^[\u30a0-\u9fff]/;
/** Shorter words are grammar, unless they are written like `CI` or `S3`. */
const MIN_LETTERS = 3;

/** The words that tell what a text is about, as they are written, by their stems. */
export function termsOf(text: string): Map<string, string> {
  const terms = new Map<string, string>();
  for (const written of text.replace(/([a-z])([A-Z])/g, "$1 $2").match(WORD) ?? []) {
    const word = written.toLowerCase();
    if (UNSPACED.test(word)) {
      for (let i = 2; i <= word.length; i++) terms.set(word.slice(i - 2, i), word.slice(i - 2, i));
    } else if (word.length >= MIN_LETTERS ? !/^\d+$/.test(word) : isAcronym(written)) {
      const stem = stemOf(word);
      if (![word, stem, `${stem}e`].some((form) => COMMON.has(form))) terms.set(stem, word);
    }
  }
  return terms;
}

function isAcronym(word: string): boolean {
  return /^(?!OK|NO|DO|IT|IS|TO|IN|ON|OF|OR)[A-Z][A-Z\d]$/.test(word);
}

/** Enough English for `deploys`, `deployed` and `deployment` to meet. */
function stemOf(word: string): string {
  return word.replace(/(?<=.{3})(ies|ied)$/, "y").replace(/(?<=..[^s])s$/, "")
    .replace(/(?<=.{3})(ment|ing|ion|ed|e)$/, "").replace(/(?<=..)([a-z])\1$/, "$1");
}
