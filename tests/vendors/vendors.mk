# AMD's and Intel's GPUs, whose code is checked against the vendors' compilers and never run.
$(T)/test_vendors: $(call objects,tests/support/on_mock.c)
