"""What every scheme and protector is built on: keys, the two interfaces, and a model of the population."""
