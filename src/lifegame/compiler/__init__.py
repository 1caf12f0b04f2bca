"""The rule compiler: a rule becomes a Boolean circuit, and the circuit becomes a kernel."""
