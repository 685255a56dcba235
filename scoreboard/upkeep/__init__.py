"""What root does for a board that has no shell: the first boot, each later boot, and the owner's requests.

Each job changes the system by running the installer as a process of its own. So the units that are written
are always those of the version being installed, and a version that is broken cannot take the job down too.
"""
