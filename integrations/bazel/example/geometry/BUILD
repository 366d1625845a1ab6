load("@rules_sec//:defs.bzl", "sec_library", "sec_test")

sec_library(
    name = "geometry",
    srcs = ["geometry.sec"],
    visibility = ["//visibility:public"],
)

sec_test(
    name = "geometry_test",
    size = "small",
    srcs = ["geometry_test.sec"],
    deps = [":geometry"],
)
