# Tests of the relocatable archive.
.PHONY: bare
SETUP_FOR_bare := test bare
bare: $(ARCHIVE) ## build and run the README's program with the archive, in a bare Debian; needs root
	@tests/matrix/bare.sh $(ARCHIVE)
