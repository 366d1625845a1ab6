" Keywords, literals and comments. The server colours the names.
syntax keyword Keyword after asm assert await break cancel capture case continue default defer discard else enum
syntax keyword Keyword extends extern fallthrough fn for free get if impl implements import in interface let match
syntax keyword Keyword module mut new panic property range ref require return select self spawn static struct switch
syntax keyword Keyword try type union unit unsafe where while
syntax keyword Boolean true false null
syntax match Number /\<\d\w*\(\.\d\w*\)\=/
syntax match PreProc /@\w\+/
syntax match Character /'\(\\.[^']*\|[^\\']\)'/
syntax region String start=/"/ skip=/\\./ end=/"\|$/
syntax region String start=/`/ end=/`/
syntax match Comment "//.*"
syntax region secBlockComment start="/\*" end="\*/" contains=secBlockComment
highlight default link secBlockComment Comment
let b:current_syntax = 'sec'
