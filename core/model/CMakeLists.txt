secd_layer(secd_model core/model USES secd_base gmp)
