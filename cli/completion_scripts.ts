import { posixWord } from "../agents/native/shell.ts";

/** For the words typed so far, such as `caveman tools`: each word that may follow, and its help. */
export type Menus = Map<string, Map<string, string>>;

/**
 * Each script follows the typed words down the menus. It offers options after a dash, otherwise
 * the menu's other words, and files if there are none.
 */
export const SCRIPTS: Readonly<Record<string, (menus: Menus) => string>> = {
  bash: (menus) =>
    `${posixMenus(menus, (word) => word)}

_caveman() {
  local at=caveman typed=\${COMP_WORDS[COMP_CWORD]} word
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    _caveman_menu "$at $word" >/dev/null && at="$at $word"
  done
  COMPREPLY=()
  for word in $(_caveman_menu "$at"); do
    [[ $word == "$typed"* && ($word != -* || $typed == -*) ]] && COMPREPLY+=("$word")
  done
  return 0
}
complete -o default -F _caveman caveman
`,

  zsh: (menus) =>
    `#compdef caveman
${posixMenus(menus, (word, help) => help ? `${word}:${help}` : word)}

_caveman() {
  local at=caveman word
  local -a menu
  for word in \${words[2,CURRENT-1]}; do
    _caveman_menu "$at $word" >/dev/null && at="$at $word"
  done
  menu=(\${(f)"$(_caveman_menu "$at")"})
  [[ $PREFIX == -* ]] || menu=(\${menu:#-*})
  _describe caveman menu || _files
}
if [[ $funcstack[1] == _caveman ]]; then _caveman "$@"; else compdef _caveman caveman; fi
`,

  fish: (menus) =>
    `function __caveman_menu
  switch $argv[1]
${cases(menus, fishWord, (word, help) => `${word}\t${help}`, (at, run) => `case ${at}; ${run}`)}
    case '*'; return 1
  end
end

function __caveman_words
  set -l at caveman
  for word in (commandline -opc)[2..-1]
    __caveman_menu "$at $word" >/dev/null; and set at "$at $word"
  end
  if string match -q -- '-*' (commandline -ct)
    __caveman_menu $at
  else
    __caveman_menu $at | string match -v -- '-*'
  end
end
complete -c caveman -f -n '__caveman_words >/dev/null' -a '(__caveman_words)'
`,
};

type Entry = (word: string, help: string) => string;

function posixMenus(menus: Menus, entry: Entry): string {
  return `_caveman_menu() {
  case $1 in
${cases(menus, posixWord, entry, (at, run) => `${at}) ${run} ;;`)}
    *) return 1 ;;
  esac
}`;
}

/** A branch for each menu, which prints its entries as lines. */
function cases(
  menus: Menus,
  quote: (text: string) => string,
  entry: Entry,
  branch: (at: string, run: string) => string,
): string {
  return [...menus].map(([at, menu]) => {
    const entries = [...menu].map(([word, help]) => quote(entry(word, help)));
    return `    ${branch(quote(at), `printf '%s\\n' ${entries.join(" ")}`)}`;
  }).join("\n");
}

function fishWord(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}
