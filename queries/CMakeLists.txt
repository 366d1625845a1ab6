add_subdirectory(syntax)
secd_layer(secd_queries queries EXCLUDE "/queries/syntax/" USES secd_syntax secd_engine secd_model secd_cte m)
