secd_tests(daemon secd_wire)
add_dependencies(daemon-tests secc secd)
