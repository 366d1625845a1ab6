pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
secd_layer(secd_syntax queries/syntax USES secd_base secd_diagnostics PkgConfig::UTF8PROC)
