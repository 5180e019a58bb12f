"""What is compiled. `program` says what a program is; calculators have a folder of their own."""
