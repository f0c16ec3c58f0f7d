fn main() -> std::process::ExitCode {
    fieldscope::main()
}
