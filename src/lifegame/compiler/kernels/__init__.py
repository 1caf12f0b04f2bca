"""The loops that apply a rule to cells, written as LLVM code for any target."""
