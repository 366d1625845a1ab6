secd_tests(wire secd_wire)
