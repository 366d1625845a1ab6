secd_layer(secd_base core/base)
