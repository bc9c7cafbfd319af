# Prints the declarations on the given rustdoc pages, one a line, for ci/public-api.
use strict;
use warnings;

my %entities = (lt => '<', gt => '>', amp => '&', quot => '"', nbsp => ' ', '#39' => "'");
# Of the traits that the compiler implements by itself, the stable ones that users rely on.
my $auto_trait = qr/ !?(?:Send|Sync|Unpin|UnwindSafe|RefUnwindSafe) for /;

sub plain_text {
    local $_ = shift;
    s{<summary.*?</summary>}{}gs;
    s{<a href="#" class="tooltip".*?</a>}{}gs;
    s{</?div[^>]*>}{ }g;
    s/<[^>]*>//g;
    s/&(#?\w+);/$entities{$1}/g;
    s/\s+/ /g;
    s/\( /(/g;
    s/, \)/)/g;
    s/^ |,? ?$//g;
    return $_;
}

undef $/;
for my $file (@ARGV) {
    open my $handle, '<', $file or die "$file: $!";
    my $page = <$handle>;
    next if $page =~ /http-equiv="refresh"/;
    (my $path = $file) =~ s{^\./|(?:\w+\.(\w+)|index)\.html$}{$1 // ''}ge;
    $path = 'llvm_compat::' . ($path =~ s{/}{::}gr);
    print "$path", plain_text($_), "\n" for $page =~ m{<code>(pub use .*?)</code>}gs;
    my ($declaration) = $page =~ m{<pre class="rust item-decl">(.*?)</pre>}s or next;
    print "$path\n    ", plain_text($declaration), "\n";

    $page =~ s/<h2 id="blanket-implementations".*//s;
    # The methods of a `Deref` target are listed with that type.
    $page =~ s/<h2 id="deref-methods.*?(?=<h2 id="(?:trait|synthetic)-implementations")//s;
    my ($written, $automatic) = split /<h2 id="synthetic-implementations"/, $page;
    my $header = qr{<h[34] class="code-header">(.*?)</h[34]>}s;
    my @lines = grep { /^(?:pub |impl.* for |type )/ && !/StructuralPartialEq/ }
        map { plain_text($_) } $written =~ /$header/g;
    push @lines, grep { /$auto_trait/ } map { plain_text($_) } ($automatic // '') =~ /$header/g;
    print "    $_\n" for sort @lines;
}
