pkg_check_modules(POPT REQUIRED popt)
secd_layer(secd_wire core/wire USES secd_base secd_diagnostics secd_model ${POPT_LIBRARIES})
target_compile_definitions(secd_wire PUBLIC SECD_VERSION="${PROJECT_VERSION}")
