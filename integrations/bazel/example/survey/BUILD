load("@rules_sec//:defs.bzl", "sec_binary")

sec_binary(
    name = "survey",
    srcs = ["main.sec"],
    deps = ["//geometry"],
)

sec_binary(
    name = "survey_arm64",
    srcs = ["main.sec"],
    platform = "linux-arm64",
    profile = "release-safe",
    safety = "unchecked",
    split = 2,
    deps = ["//geometry"],
)
