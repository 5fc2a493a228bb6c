#!/bin/sh
# Rebuild the web page's libraries from npm into ontocrawl/serve/static/vendor: CodeMirror, which is the SPARQL editor,
# and marked, which parses a page's text. Needs Node.
set -eu
vendor=$(cd "$(dirname "$0")/../ontocrawl/serve/static/vendor" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

echo '{}' > package.json
npm install --ignore-scripts --no-audit --no-fund --loglevel=error esbuild@0.28.2 @lezer/highlight@1.2.5 \
    @codemirror/autocomplete@6.20.4 @codemirror/commands@6.11.2 @codemirror/language@6.13.1 \
    @codemirror/legacy-modes@6.5.5 @codemirror/lint@6.9.8 @codemirror/state@6.7.6 @codemirror/view@6.44.5 marked@18.4.5

cat > editor.js <<'END'
export { acceptCompletion, autocompletion, closeCompletion, completionKeymap, selectedCompletion } from "@codemirror/autocomplete";
export { history, historyKeymap, insertNewlineAndIndent, toggleComment } from "@codemirror/commands";
export { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
export { sparql } from "@codemirror/legacy-modes/mode/sparql";
export { linter } from "@codemirror/lint";
export { EditorView, keymap, lineNumbers } from "@codemirror/view";
export { classHighlighter } from "@lezer/highlight";
END
node_modules/.bin/esbuild editor.js --bundle --minify --format=esm --log-level=error \
    --banner:js='/* CodeMirror 6; see LICENSE. Made by scripts/build_editor.sh. */' --outfile="$vendor/codemirror.js"
echo 'export { Lexer } from "marked";' | node_modules/.bin/esbuild --bundle --minify --format=esm --log-level=error \
    --banner:js='/* marked; see LICENSE. Made by scripts/build_editor.sh. */' --outfile="$vendor/marked.js"

for package in $(npm ls --all --parseable | grep node_modules | grep -v esbuild | sort); do
    node -p "const p = require('$package/package.json'); '== ' + p.name + ' ' + p.version + '\n'"
    cat "$package"/LICENSE*
    echo
done > "$vendor/LICENSE"
