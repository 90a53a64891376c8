import { examples } from "../../../test/programs/notation.ts";

examples([
  ["tar czf a.tgz src", "overwrite a.tgz, read src tree"],
  ["tar cfC a.tar src a.ts", "overwrite a.tar, read a.ts tree in src"],
  ["tar -cf - a.txt -C /etc x", "read a.txt tree, read x tree in /etc"],
  ["tar -xzf a.tgz -C /srv", "read a.tgz, overwrite /srv tree"],
  ["tar -xkf a.tar", "read a.tar, write . tree"],
  ["tar xf a.tar a.txt", "read a.tar, write ., overwrite a.txt tree"],
  ["tar -tzf a.tgz /x", "read-only, read a.tgz"],
  ["tar -xOf a.tar x", "read-only, read a.tar"],
  ["tar -tf a.tar -I 'rm x'", "wrapper, read a.tar, script [rm x]"],
  ["tar -cf a.tar --remove-files src", "overwrite a.tar, move src tree"],
  ["zip -r a.zip src -x '*.env'", "write a.zip, read src tree"],
  ["unzip -l a.zip", "read-only, read a.zip"],
  ["unzip a.zip -d out", "read a.zip, write out tree"],
  ["unzip -o a.zip x -l", "read a.zip, overwrite . tree"],
  ["7z x a.7z -oout", "read a.7z, overwrite out tree"],
  ["gzip a.txt", "move a.txt, write a.txt.gz"],
  ["gunzip -kf a.txt.gz", "read a.txt.gz, overwrite a.txt"],
  ["gzip -dc a.gz", "read-only, read a.gz"],
]);
