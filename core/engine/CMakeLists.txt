secd_layer(secd_engine core/engine USES secd_base)
