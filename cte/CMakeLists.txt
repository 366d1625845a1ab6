pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)
secd_layer(secd_cte cte USES secd_model PkgConfig::GMP m)
