secd_layer(secd_diagnostics core/diagnostics USES secd_base)
