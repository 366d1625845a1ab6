# By name rather than by path, so that a static program gets the archives.
pkg_check_modules(DIAGNOSTICS REQUIRED jansson libutf8proc)
secd_layer(secd_diagnostics core/diagnostics USES secd_base ${DIAGNOSTICS_LIBRARIES})
