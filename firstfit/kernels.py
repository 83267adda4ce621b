"""Starting kernels from the environment that holds the course."""

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpec, KernelSpecManager


class OwnKernelSpecs(KernelSpecManager):
    """Jupyter's kernels, but for "python3", which is always the Python that is running now.

    Anaconda and `ipykernel install --user` leave a "python3" in the home folder. It can win over
    this environment's, and it has never heard of the course.
    """

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name == NATIVE_KERNEL_NAME:
            # With nowhere to look, Jupyter falls back on ipykernel's own description of itself.
            return KernelSpecManager(kernel_dirs=[]).get_kernel_spec(kernel_name)
        return super().get_kernel_spec(kernel_name)
