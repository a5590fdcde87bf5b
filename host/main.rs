fn main() -> std::process::ExitCode {
    browsentic::main()
}
