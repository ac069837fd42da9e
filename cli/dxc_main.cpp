// The program spvmix-dxc. It links nothing that a compile does not need, so that it starts quickly.
#include "cli/dxc.h"
#include "support/os/process/process.h"

int main(int argumentCount, char** arguments) {
    spvmix::prepareProcess();
    spvmix::useLargePages();
    return spvmix::cli::dxc::run({arguments + 1, arguments + argumentCount});
}
